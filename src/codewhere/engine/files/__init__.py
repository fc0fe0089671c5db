"""Operations on one file, and finding the file that a request names."""
