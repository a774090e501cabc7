"""What students are given: the zip, and the record of cells that their last check reads."""
