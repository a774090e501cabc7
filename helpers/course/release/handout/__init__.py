"""Files that go into the students' zip as they are."""
