// Package userdata reads user data as cloud-init would, to say before any launch whether it will run.
package userdata

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
)

// Severity says whether a finding stops the user data from running.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // it, or a part of it, will not run
	Warning Severity = "warning" // a likely trap
)

// Finding is one fault. It never quotes the user data, which may hold secrets.
type Finding struct {
	Severity Severity `json:"severity"`
	// Line counts from 1, in the decompressed text. A fault inside an encoded part has the part's first line.
	Line    int    `json:"line"`
	Code    string `json:"code"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
}

// Review is all that Read finds out.
type Review struct {
	// Format says in a few words what the user data is, such as "gzip, shell script".
	Format   string    `json:"format"`
	Findings []Finding `json:"findings"`
}

const (
	// ec2Limit applies before the API's base64 encoding.
	ec2Limit    = 16 * 1024
	maxFindings = 100
)

// Lint checks user data as the instance receives it, that is, after the API's one base64 decoding.
func Lint(raw []byte) []Finding { return Read(raw).Findings }

// Read is Lint, and also names the format. Findings come in the order of their lines.
func Read(raw []byte) Review {
	l := read(raw)
	findings := append([]Finding{}, l.findings...)
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return Review{Format: strings.Join(l.formats, ", "), Findings: findings}
}

// linter gathers what the parts of one user data have in common.
type linter struct {
	findings []Finding
	formats  []string
	// texts are the decoded pieces, for Orchestrator.
	texts []string
	// leaves are the parts without their wrappings, for the digest.
	leaves  []string
	scripts calls.Reader
	boot    calls.Script
	// unpacked counts decompressed bytes, and depth the wrappings around the present piece.
	unpacked, depth int
	scriptNames     map[string]bool
	listKeys        map[string]bool
	hasPartHandler  bool
}

func read(raw []byte) *linter {
	l := &linter{scriptNames: map[string]bool{}, listKeys: map[string]bool{}}
	if len(raw) > ec2Limit {
		l.warn(1, "too-large", fmt.Sprintf("it is %d bytes, and EC2 takes at most %d", len(raw), ec2Limit),
			"Compress it with gzip, or fetch the bulk from S3.")
	}
	l.whole(piece{text: string(raw), first: 1})
	l.boot = l.scripts.Script(calls.Digest(l.leaves...)).ForUserData()
	l.hookFindings()
	return l
}

func (l *linter) fail(line int, code, message, remedy string) {
	l.add(Finding{Error, line, code, message, remedy})
}

func (l *linter) warn(line int, code, message, remedy string) {
	l.add(Finding{Warning, line, code, message, remedy})
}

// add bounds each severity by itself, so that warnings cannot crowd out an error.
func (l *linter) add(f Finding) {
	alike := 0
	for _, other := range l.findings {
		if other == f {
			return
		}
		if other.Severity == f.Severity {
			alike++
		}
	}
	if alike < maxFindings {
		l.findings = append(l.findings, f)
	}
}

// is records the format of the whole; what lies inside a MIME message or an archive is not listed.
func (l *linter) is(format string) {
	if !slices.Contains(l.formats, formatMIME) && !slices.Contains(l.formats, formatArchive) {
		l.formats = append(l.formats, format)
	}
}

// piece is some text and its place in the user data.
type piece struct {
	text  string
	first int
	// encoded is set when the text's lines are not the user data's.
	encoded bool
}

// line is the user data's line for the piece's nth, counted from 1.
func (p piece) line(n int) int {
	if p.encoded {
		return p.first
	}
	return p.first + max(n, 1) - 1
}

// lineAt is the user data's line for a byte of the piece.
func (p piece) lineAt(offset int) int { return p.line(1 + strings.Count(p.text[:offset], "\n")) }

// slice is the piece between two bytes.
func (p piece) slice(from, to int) piece {
	return piece{text: p.text[from:to], first: p.lineAt(from), encoded: p.encoded}
}

// with is other text, line for line in the same place.
func (p piece) with(text string) piece {
	p.text = text
	return p
}
