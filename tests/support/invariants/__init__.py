"""For each rule set, a module whose `hold(state)` asserts what must be true after every step."""
