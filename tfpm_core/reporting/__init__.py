"""A prediction table as a page, an image and a short summary."""
