format:
  line_width: 80
lint:
  # Functions are named for what they do, and comment only on why (C0111).
  # Variables are lower case unless they are cached or exported (C0103).
  disabled_codes: [C0103, C0111]
