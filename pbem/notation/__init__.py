"""Order text as people save and type it, turned into blocks, statements and words."""
