<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="memfuzz.findings" tests="0" failures="0" errors="0" skipped="0"></testsuite>
  <testsuite name="memfuzz.runs" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="memfuzz.runs" name="memfuzz run --seed 5 --count 100 --only chains --jobs 1 --shard 1/2 --out shard-1" time="0.06609703"></testcase>
  </testsuite>
</testsuites>
