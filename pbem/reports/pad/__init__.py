"""The order pad: a page on which a commander writes his orders by pointing. It is made from his view."""
