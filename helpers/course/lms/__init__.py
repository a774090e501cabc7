"""From a learning-management system and back: `course collect`, `course export` and the feedback zip."""
