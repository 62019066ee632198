; A stand-in for llc edits each function but those named "sound" before it compiles them.

@g = global i32 0

define void @sound(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define void @memory(ptr %p) {
  store i32 1001, ptr %p
  ret void
}

define i64 @result() {
  ret i64 1002
}

; INPUT @past_the_end: %p=m0+0 m0=00000000
define i8 @past_the_end(ptr %p) {
  %far = getelementptr i8, ptr %p, i64 0
  %v = load i8, ptr %far
  ret i8 %v
}

define i32 @sound.2(i32 %x) {
  ret i32 %x
}

; INPUT @before_the_start: %p=m0+0 m0=00000000
define void @before_the_start(ptr %p) {
  %below = getelementptr i8, ptr %p, i64 0
  store i8 0, ptr %below
  ret void
}

define void @endless() {
entry:
  br label %spin
spin:
  br label %out
out:
  ret void
}

; INPUT @narrowed: %p=m0+0 m0=00000000
define void @narrowed(ptr %p) {
  store volatile i32 1003, ptr %p
  ret void
}

; INPUT @written_back: %p=m0+0 %q=m1+0 m0=00000000 m1=00000000
define void @written_back(ptr %p, ptr %q) {
  %same = load i32, ptr %p
  store i32 %same, ptr %q
  ret void
}

define void @global() {
  store volatile i32 1004, ptr @g
  ret void
}

define void @sound.3() {
  store volatile i32 1, ptr @g
  ret void
}
