; RUN: llc -mtriple=powerpc64le-linux-gnu -mcpu=pwr9 < %s
;
; What: a volatile vector whose lanes are stored in reverse is loaded a second time, by a swapping load
; Kind: access-trace
; Rule: volatile-changed
; Bad: 17.0.6 18.1.8 19.1.7 20.1.8 21.1.8 22.1.8 23.1.4 24.0.0
; Good: 13.0.1 14.0.6 15.0.6 16.0.6
; Pass: DAG store merging

; INPUT @f: %p=m0+0 m0=00*32
define void @f(ptr %p) nounwind {
  %p8 = getelementptr i8, ptr %p, i64 8
  %val = load volatile <4 x i64>, ptr %p, align 8
  %lane = extractelement <4 x i64> %val, i32 3
  store i64 %lane, ptr %p, align 8
  %lane.2 = extractelement <4 x i64> %val, i32 2
  store i64 %lane.2, ptr %p8, align 8
  ret void
}
