"""Outside scores. They belong to the operator, and the code that decides cannot import them."""
