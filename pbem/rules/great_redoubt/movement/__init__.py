"""Movement: routes, marches and the demolition of bridges."""
