# On the avx2 path, each kind of bad UTF-8 at the start, in the middle and at
# the end of a long text. A refused call ends nothing, so one seed holds all.
kernels avx2
send text 80 "a"*140
send text "a"*70 80 "a"*70
send text "a"*140 80
send text bf "a"*140
send text "a"*70 bf "a"*70
send text "a"*140 bf
send text c080 "a"*140
send text "a"*70 c080 "a"*70
send text "a"*140 c080
send text c1bf "a"*140
send text "a"*70 c1bf "a"*70
send text "a"*140 c1bf
send text e08080 "a"*140
send text "a"*70 e08080 "a"*70
send text "a"*140 e08080
send text e09fbf "a"*140
send text "a"*70 e09fbf "a"*70
send text "a"*140 e09fbf
send text eda080 "a"*140
send text "a"*70 eda080 "a"*70
send text "a"*140 eda080
send text edafbf "a"*140
send text "a"*70 edafbf "a"*70
send text "a"*140 edafbf
send text edb080 "a"*140
send text "a"*70 edb080 "a"*70
send text "a"*140 edb080
send text edbfbf "a"*140
send text "a"*70 edbfbf "a"*70
send text "a"*140 edbfbf
send text f0808080 "a"*140
send text "a"*70 f0808080 "a"*70
send text "a"*140 f0808080
send text f08fbfbf "a"*140
send text "a"*70 f08fbfbf "a"*70
send text "a"*140 f08fbfbf
send text f4908080 "a"*140
send text "a"*70 f4908080 "a"*70
send text "a"*140 f4908080
send text f5808080 "a"*140
send text "a"*70 f5808080 "a"*70
send text "a"*140 f5808080
send text f888808080 "a"*140
send text "a"*70 f888808080 "a"*70
send text "a"*140 f888808080
send text ff "a"*140
send text "a"*70 ff "a"*70
send text "a"*140 ff
send text c2 "a"*140
send text "a"*70 c2 "a"*70
send text "a"*140 c2
send text e282 "a"*140
send text "a"*70 e282 "a"*70
send text "a"*140 e282
send text f09f98 "a"*140
send text "a"*70 f09f98 "a"*70
send text "a"*140 f09f98
send text c2c2 "a"*140
send text "a"*70 c2c2 "a"*70
send text "a"*140 c2c2
send text e282c2a9 "a"*140
send text "a"*70 e282c2a9 "a"*70
send text "a"*140 e282c2a9
send text c2a9a9 "a"*140
send text "a"*70 c2a9a9 "a"*70
send text "a"*140 c2a9a9
