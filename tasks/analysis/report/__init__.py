"""`cxrflow report`: a module for each section of the page, and `page.py` to put them together."""
