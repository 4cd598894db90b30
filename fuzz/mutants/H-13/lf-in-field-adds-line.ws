app field "X-B: b" 0a "Injected"
