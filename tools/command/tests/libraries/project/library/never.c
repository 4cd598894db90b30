#error This file is marked HEADER_FILE_ONLY.
