# A line break in the application's field.
app field "X-B: b" 0d0a "Injected: 1"
