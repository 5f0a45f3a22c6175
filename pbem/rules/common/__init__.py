"""What several rule sets share. It names none of them."""
