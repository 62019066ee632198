<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="memfuzz.findings" tests="0" failures="0" errors="0" skipped="0"></testsuite>
  <testsuite name="memfuzz.runs" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="memfuzz.runs" name="memfuzz run --seed 3 --count 1500 --only chains --jobs 1 --known known --out interrupted" time="0.167350703"></testcase>
  </testsuite>
</testsuites>
