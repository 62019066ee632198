<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="memfuzz.findings" tests="2" failures="1" errors="0" skipped="1">
    <testcase classname="memfuzz.findings" name="wrong-code-merge-stores-6242687d">
      <failure message="[mips] wrong memory in merge-stores: the byte at m0+0 is 0x2, and should be 0x1">findings/wrong-code-merge-stores-6242687d&#xA;&#xA;; What: the byte at m0+0 is 0x2, and should be 0x1&#xA;; Kind: wrong-code&#xA;; Rule: wrong-memory&#xA;; Signature: wrong-code / merge-stores&#xA;; Subject: the built-in backend for mips for mips&#xA;; Pass: merge-stores&#xA;;&#xA;; | m0+0       expected  01 02 00 00&#xA;; |            observed  02 01 00 00&#xA;; |                      ^^ ^^&#xA;&#xA;; INPUT @f: %p=m0+0 m0=00000000&#xA;define void @f(ptr %p) nounwind {&#xA;  %p1 = getelementptr i8, ptr %p, i32 1&#xA;  store i8 1, ptr %p, align 1&#xA;  store i8 2, ptr %p1, align 1&#xA;  ret void&#xA;}&#xA;</failure>
    </testcase>
    <testcase classname="memfuzz.findings" name="gisel-merge-closes-hole-in-run-55d47a17">
      <skipped message="known gisel-merge-closes-hole-in-run"></skipped>
    </testcase>
  </testsuite>
  <testsuite name="memfuzz.runs" tests="2" failures="0" errors="0" skipped="0">
    <testcase classname="memfuzz.runs" name="memfuzz run --seed 1 --count 40 --only chains --jobs 1 --out findings" time="0.33426775"></testcase>
    <testcase classname="memfuzz.runs" name="memfuzz check --llc llc-22 --jobs 1 --out findings bug.ll" time="6.896204078"></testcase>
  </testsuite>
</testsuites>
