"""The unattended umpire: intake, holds, deadlines, one pass, status."""
