"""What the judge writes to players and the umpire, and its delivery."""
