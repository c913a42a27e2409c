package userdata

import (
	"io"
	"mime/quotedprintable"
	"regexp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cloudinit"
)

// Go's MIME packages refuse what Python's accept, and give no line numbers, so the splitting is done here.

// partHeaders is what a part's headers change about its checks.
type partHeaders struct {
	filename string
	merges   bool
}

var gzipTypes = []string{
	"application/gzip", "application/gzip-compressed", "application/gzipped", "application/x-compress",
	"application/x-compressed", "application/x-gunzip", "application/x-gzip", "application/x-gzip-compressed",
}

// isMIME is cloud-init's own test.
func isMIME(text string) bool {
	return strings.Contains(strings.ToLower(text[:min(len(text), 4096)]), "mime-version:")
}

func (l *linter) message(p piece) {
	if mimeHeading.MatchString(p.text) || typeByPrefix(p.text) == "" {
		l.is(formatMIME)
	}
	trimmed := strings.TrimLeft(p.text, " \t\r\n")
	if trimmed == p.text || typeByPrefix(p.text) != "" && strings.HasPrefix(p.text, "\n") {
		l.entity(p)
		return
	}
	if before := p.text[:len(p.text)-len(trimmed)]; strings.HasSuffix(before, "\n") {
		l.fail(p.line(1), "blank-before-mime", "a blank line comes before the MIME headers, so cloud-init ignores every part",
			"Make Content-Type the first line.")
	} else {
		l.fail(p.lineAt(len(before)), "indented-mime", "the MIME headers are indented, so cloud-init ignores every part, without a warning",
			"Remove the indentation. In Terraform, use <<-EOT and indent every line alike.")
	}
}

var headerLine = regexp.MustCompile(`^([!-9;-~]*):(.*)`)

// splitHeaders ends the headers at a blank line, or at the first line that is not one.
func splitHeaders(p piece) (map[string]string, piece) {
	headers := map[string]string{}
	offset, name := 0, ""
	for line := range strings.Lines(p.text) {
		text := strings.TrimRight(line, "\r\n")
		if text == "" {
			offset += len(line)
			break
		}
		if text[0] == ' ' || text[0] == '\t' {
			headers[name] += text
		} else if match := headerLine.FindStringSubmatch(text); match == nil {
			break
		} else if name = strings.ToLower(match[1]); headers[name] == "" {
			headers[name] = strings.TrimSpace(match[2])
		} else {
			name = ""
		}
		offset += len(line)
	}
	return headers, p.slice(offset, len(p.text))
}

var (
	boundaryParameter = regexp.MustCompile(`(?i);\s*boundary\s*=\s*(?:"([^"]*)"|([^;\s]+))`)
	filenameParameter = regexp.MustCompile(`(?i);\s*filename\s*=\s*(?:"([^"]*)"|([^;\s]+))`)
	latinOne          = regexp.MustCompile(`[\x{80}-\x{ff}]`)
	notASCII          = regexp.MustCompile(`[^\x00-\x7f]`)
)

func parameter(pattern *regexp.Regexp, header string) string {
	if match := pattern.FindStringSubmatch(header); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// entity checks a message or one of its parts.
func (l *linter) entity(p piece) {
	headers, body := splitHeaders(p)
	contentType, _, _ := strings.Cut(strings.ToLower(headers["content-type"]), ";")
	contentType = strings.TrimSpace(contentType)
	if strings.Count(contentType, "/") != 1 {
		contentType = "text/plain"
	}
	if strings.HasPrefix(contentType, "multipart/") {
		l.nested(p, func() { l.multipart(p, body, parameter(boundaryParameter, headers["content-type"])) })
		return
	}

	body, ok := l.decodeBody(body, strings.ToLower(strings.TrimSpace(headers["content-transfer-encoding"])))
	if ok && slices.Contains(gzipTypes, contentType) {
		contentType, body.encoded = "text/plain", true
		body.text, ok = l.gunzip(body)
	}
	if !ok {
		return
	}
	l.texts = append(l.texts, body.text)
	l.typed(p.line(1), body, contentType, partHeaders{
		filename: parameter(filenameParameter, headers["content-disposition"]),
		merges:   headers["merge-type"]+headers["x-merge-type"] != "",
	})
}

func (l *linter) decodeBody(body piece, encoding string) (piece, bool) {
	switch encoding {
	case "base64":
		text, ok := decodeBase64(body.text)
		if !ok {
			l.fail(body.line(1), "broken-base64", "the part is marked as base64, but is not", "Encode it, or remove its Content-Transfer-Encoding header.")
		}
		return piece{text: text, first: body.first, encoded: true}, ok
	case "quoted-printable":
		if text, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(body.text))); err == nil {
			return piece{text: string(text), first: body.first, encoded: true}, true
		}
	}
	const remedy = `Keep to ASCII, or encode the part and give it "Content-Transfer-Encoding: base64".`
	if at := latinOne.FindStringIndex(body.text); at != nil {
		l.fail(body.lineAt(at[0]), "non-ascii-in-mime", "cloud-init 22.4, as in Debian 12, drops an unencoded MIME part that holds a character such as é", remedy)
	} else if at := notASCII.FindStringIndex(body.text); at != nil {
		l.warn(body.lineAt(at[0]), "non-ascii-in-mime", "cloud-init can garble characters outside ASCII in an unencoded MIME part", remedy)
	}
	return body, true
}

// typed checks a part with a declared type, whose declaration is at line.
func (l *linter) typed(line int, body piece, contentType string, headers partHeaders) {
	found := typeByPrefix(body.text)
	switch {
	case contentType == "text/x-shellscript" && found == "":
		l.part(body, contentType, headers)
	case strings.TrimSpace(body.text) == "":
	case contentType == "text/plain" || contentType == "text/x-not-multipart" || contentType == "text/x-shellscript":
		l.part(body, found, headers)
	case contentType == "text/cloud-config" && found == "text/jinja2":
		l.warn(line, "jinja-as-cloud-config", "older cloud-init does not render a template in a text/cloud-config part", "Give the part the type text/jinja2.")
	case slices.Contains(cloudinit.HandledTypes, contentType):
		l.part(body, contentType, headers)
	case !cloudinit.ForAnotherReader(contentType) && !l.hasPartHandler:
		l.fail(line, "unknown-content-type", "cloud-init does not know this part's type, and ignores the part",
			"Use text/x-shellscript for a script and text/cloud-config for cloud-config.")
	}
}

func (l *linter) multipart(whole, body piece, boundary string) {
	offset, number := 0, 0
	start, startNumber := -1, 0
	endPart := func() {
		if start >= 0 {
			l.entity(piece{text: body.text[start:offset], first: body.line(startNumber), encoded: body.encoded})
		}
	}
	for line := range strings.Lines(body.text) {
		number++
		text := strings.TrimRight(line, " \t\r\n")
		switch {
		case boundary == "":
		case text == "--"+boundary:
			endPart()
			start, startNumber = offset+len(line), number+1
		case text == "--"+boundary+"--" && start >= 0:
			endPart()
			if rest := body.slice(offset+len(line), len(body.text)); strings.Contains(rest.text, "--"+boundary+"\n") ||
				strings.Contains(rest.text, "--"+boundary+"\r") || lateHeader.MatchString(rest.text) {
				l.fail(body.line(number), "part-after-end", "this boundary ends the message, so what follows is ignored",
					"Only the last boundary may end with two hyphens.")
			}
			return
		case strings.TrimLeft(text, " \t") == "--"+boundary:
			l.fail(body.line(number), "indented-mime", "this boundary is indented, so it does not begin a part", "Remove the indentation.")
		}
		offset += len(line)
	}
	if start < 0 {
		l.fail(whole.line(1), "no-mime-parts", "no line matches the MIME boundary, so there are no parts to run",
			"Begin each part with a line of two hyphens and the boundary that Content-Type names.")
		return
	}
	endPart()
}
