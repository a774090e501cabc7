CREATE TABLE book (title TEXT, year INTEGER);
INSERT INTO book VALUES ('Low Tide', 1984), ('Kite', 2003), ('Salt Roads', 1961);
