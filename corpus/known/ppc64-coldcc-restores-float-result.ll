; RUN: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr10 < %s
;
; What: a coldcc function saves and restores a pair of vector registers, one of which holds its result
; Kind: wrong-code
; Bad: 15.0.6 16.0.6 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6
; Needs-IR: coldcc

; INPUT @f:
define { double, i8 } @f() nounwind {
  %call = call coldcc { double, i8 } @callee([3 x double] [double f0x950270E376E87DEE, double f0x8E198516830F9A09, double f0xA334BA29BC22B724])
  ret { double, i8 } %call
}

define coldcc { double, i8 } @callee([3 x double] %x) nounwind {
  ret { double, i8 } zeroinitializer
}
