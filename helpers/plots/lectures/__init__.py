"""The drawings that the lectures use, one module a subject, so that their cells can stay short."""
