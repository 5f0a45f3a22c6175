"""The served order pad: the same page, with the real check behind it."""
