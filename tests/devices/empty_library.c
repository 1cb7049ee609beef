const int empty_library_filler = 0; /* ISO C forbids an empty file */
