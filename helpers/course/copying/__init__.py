"""What two submissions share that is rare in their class. It is shown to the instructor, and costs no points."""
