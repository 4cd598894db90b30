# A line break in the application's path.
role client
app path "/" 0d0a "Injected: 1"
