package report

import (
	"encoding/xml"
	"fmt"
	"path"
	"strings"
)

type junitSuites struct {
	XMLName xml.Name     `xml:"testsuites"`
	Suites  []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds float64       `xml:"time,attr,omitempty"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (s *junitSuite) add(c junitCase) {
	c.Class = s.Name
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

// junit makes a new finding a failure, any other finding a skip, and what could not be done an error.
func (o *overview) junit() string {
	findings, runs := junitSuite{Name: "memfuzz.findings"}, junitSuite{Name: "memfuzz.runs"}
	for _, f := range o.Findings {
		c := junitCase{Name: path.Base(f.Folder())}
		if f.IsNew() {
			c.Failure = &junitMessage{f.Title() + ": " + f.Detail, f.Folder() + "\n\n" + f.repro()}
		} else {
			c.Skipped = &junitMessage{Message: strings.TrimSpace(f.Status() + " " + f.KnownBug)}
		}
		findings.add(c)
	}
	for i, err := range o.Damaged {
		findings.add(junitCase{Name: fmt.Sprintf("damaged file %d", i+1), Error: &junitMessage{Message: err.Error()}})
	}
	for _, run := range o.Runs {
		c := junitCase{Name: run.Name(), Seconds: run.Seconds, Output: strings.Join(run.Notices, "\n")}
		if len(run.Errors) > 0 {
			c.Error = &junitMessage{run.Errors[0], strings.Join(run.Errors, "\n")}
		}
		runs.add(c)
	}
	text, err := xml.MarshalIndent(junitSuites{Suites: []junitSuite{findings, runs}}, "", "  ")
	if err != nil {
		panic("report: " + err.Error())
	}
	return xml.Header + string(text) + "\n"
}
