"""How roles are played: triggers, tactics and wording. SAIL's own are in `sail`."""
