; RUN: llc -mtriple=x86_64-linux-gnu < %s
;
; What: the third and fourth double of a result go through the x87 stack
; Kind: wrong-code
; Bad: 13.0.1 14.0.6 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: none
; Form-of: x87-copy-quiets-nan
; Needs-IR: define \[\d x (double|float)\]

; INPUT @f:
define [4 x double] @f() nounwind {
  ret [4 x double] [double 0xC005A58889D15DAE, double 0x0000000000000001, double 0xFFF8000000000000, double 0x7FF0000000000001]
}
