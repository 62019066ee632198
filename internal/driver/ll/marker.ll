define void @memfuzz.mark({{.Word}} %address) nounwind {
  %pointer = inttoptr {{.Word}} %address to i8*
  store volatile i8 0, i8* %pointer
  ret void
}
