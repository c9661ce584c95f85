"""The audit as one HTML page that needs no script, font or network."""

from sail_core.audit.page.sections import to_html

__all__ = ["to_html"]
