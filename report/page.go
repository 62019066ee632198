package report

import (
	"html/template"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
)

var pageTemplate = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"number": number, "count": count, "tokens": tokens,
}).ParseFS(templateFiles, "templates/page.html", "templates/page.css"))

func (o *overview) html() string {
	var text strings.Builder
	if err := pageTemplate.Execute(&text, o); err != nil {
		panic("report: " + err.Error())
	}
	return text.String()
}

// Anchor names the finding within the page.
func (e entry) Anchor() string { return path.Base(e.Folder()) }

type link struct{ Name, Address string }

// Links leads to the files of the finding's folder.
func (e entry) Links() []link {
	files, _ := os.ReadDir(e.dir) // the page stands without them
	var links []link
	for _, file := range files {
		address := url.URL{Path: e.Folder() + "/" + file.Name()}
		links = append(links, link{file.Name(), address.String()})
	}
	return links
}

// token is a piece of code with the CSS class that colours it, if any.
type token struct{ Class, Text string }

// syntax has a group for each class. It serves IR, assembly and graphs alike, and
// brings out what a reader of these findings looks for: the memory operations.
var syntax = regexp.MustCompile(`(?m)(?P<remark>(?:;|//|# |@ ).*)` +
	`|(?P<name>[%@$][\w.]+)` +
	`|(?P<access>\b(?:load|store|atomicrmw|cmpxchg|fence|call|volatile|atomic)\b|^\t[a-z][\w.]*)` +
	`|(?P<literal>-?\b(?:0x[0-9a-fA-F]+|\d+)\b)`)

func tokens(code string) []token {
	var list []token
	end := 0
	for _, match := range syntax.FindAllStringSubmatchIndex(code, -1) {
		group := 1
		for match[2*group] < 0 {
			group++
		}
		list = append(list, token{Text: code[end:match[0]]}, token{syntax.SubexpNames()[group], code[match[0]:match[1]]})
		end = match[1]
	}
	return append(list, token{Text: code[end:]})
}
