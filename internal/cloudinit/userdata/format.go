package userdata

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"io"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	formatWindows = "Windows"
	formatMIME    = "MIME"
	formatArchive = "cloud-config archive"

	gzipMagic     = "\x1f\x8b"
	byteOrderMark = "\ufeff"
	maxUnpacked   = 4 << 20
	maxDepth      = 10
)

// foreignFormats are read by something other than cloud-init, so its rules do not apply.
var foreignFormats = []struct {
	name    string
	pattern *regexp.Regexp
}{
	{formatWindows, regexp.MustCompile(`(?im)^\s*<(powershell|script|persist|powershellArguments|detach)>`)},
	{formatWindows, regexp.MustCompile(`(?ms)^version:\s*["']?1\.\d.*^tasks:|^tasks:.*^version:\s*["']?1\.\d`)},
	{"Bottlerocket", regexp.MustCompile(`(?m)^\s*(\[\s*"?settings"?\s*[.\]]|settings\.[\w."-]+\s*=)`)},
	{"EKS NodeConfig", regexp.MustCompile(`(?m)^\W*apiVersion\W+node\.eks\.aws/`)},
	{"Ignition", regexp.MustCompile(`(?s)^\s*\{.*"ignition"\s*:`)},
}

func foreignFormat(text string) string {
	if typeByPrefix(text) != "" || isMIME(text) {
		return ""
	}
	for _, format := range foreignFormats {
		if format.pattern.MatchString(text) {
			return format.name
		}
	}
	return ""
}

// whole takes the wrappings off a complete user data, in cloud-init's order.
func (l *linter) whole(p piece) {
	if strings.HasPrefix(p.text, gzipMagic) {
		l.is("gzip")
		text, ok := l.gunzip(p)
		if !ok {
			return
		}
		p = p.with(text)
	}
	text, encoding := decodeText(p.text)
	l.texts = append(l.texts, text)
	if name := foreignFormat(text); name != "" {
		l.is(name)
		l.leaves = append(l.leaves, text)
		if name == formatWindows {
			l.windows(p.with(text))
		}
		return
	}
	if encoding != "" {
		l.wrongEncoding(p, encoding)
		p = p.with(text) // go on, so that one run shows every fault
	}

	if strings.TrimSpace(p.text) == "" {
		l.is("empty")
	} else if isMIME(p.text) {
		l.message(p)
	} else if inner, ok := decodeBase64(p.text); ok && l.depth == 0 && isUserData(inner) {
		l.is("base64")
		l.warn(p.line(1), "base64-twice",
			"it is base64, so it may have been encoded twice; then cloud-init before 23.3 ignores it",
			"Encode it only once, for the API. If this file is the API's value, decode it before checking it.")
		l.nested(p, func() { l.whole(piece{text: inner, first: p.first, encoded: true}) })
	} else {
		l.part(p, typeByPrefix(p.text), partHeaders{})
	}
}

func (l *linter) nested(p piece, read func()) {
	if l.depth >= maxDepth {
		l.warn(p.line(1), "too-deep", "parts are nested too deeply to check", "Put the parts in one flat MIME message.")
		return
	}
	l.depth++
	read()
	l.depth--
}

func (l *linter) wrongEncoding(p piece, encoding string) {
	if encoding == "UTF-8" {
		l.fail(p.line(1), "byte-order-mark", "it begins with a byte order mark, which hides its type from cloud-init",
			"Save it as UTF-8 without a byte order mark.")
		return
	}
	l.fail(p.line(1), "wrong-encoding", "it is "+encoding+", which cloud-init cannot read",
		"Save it as UTF-8 without a byte order mark. Windows PowerShell's > writes UTF-16.")
}

func (l *linter) unpack(packed string) (string, error) {
	var text []byte
	reader, err := gzip.NewReader(strings.NewReader(packed))
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(reader, int64(maxUnpacked-l.unpacked+1)))
	}
	l.unpacked += len(text)
	return string(text), err
}

func (l *linter) gunzip(p piece) (string, bool) {
	text, err := l.unpack(p.text)
	switch {
	case l.unpacked > maxUnpacked:
		l.warn(p.line(1), "too-large", "it unpacks to over 4 MB, and was not checked", "Fetch the bulk from S3.")
	case err != nil:
		l.fail(p.line(1), "broken-gzip", "the gzip data is cut off or damaged, so cloud-init ignores it",
			"Compress it again, and pass it on as bytes or base64, never as text.")
	default:
		return text, true
	}
	return "", false
}

// decodeText reads text as editors save it. The encoding is empty for plain UTF-8, or if it is not known.
func decodeText(raw string) (text, encoding string) {
	var order binary.ByteOrder
	switch {
	case strings.HasPrefix(raw, byteOrderMark):
		return raw[len(byteOrderMark):], "UTF-8"
	case len(raw) < 4:
		return raw, ""
	case raw[:2] == "\xff\xfe", raw[0] != 0 && raw[1] == 0 && raw[3] == 0:
		order = binary.LittleEndian
	case raw[:2] == "\xfe\xff", raw[0] == 0 && raw[1] != 0 && raw[2] == 0:
		order = binary.BigEndian
	default:
		return raw, ""
	}
	data, units := []byte(raw), make([]uint16, len(raw)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return strings.TrimPrefix(string(utf16.Decode(units)), byteOrderMark), "UTF-16"
}

func decodeBase64(text string) (string, bool) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
	return string(data), err == nil
}

func isUserData(raw string) bool {
	text, _ := decodeText(raw)
	return strings.HasPrefix(raw, gzipMagic) || typeByPrefix(text) != "" || isMIME(text) || foreignFormat(text) != ""
}

// prefixes give a part its type. A longer prefix comes before one that it begins with.
var prefixes = []struct{ prefix, contentType string }{
	{"#cloud-config-archive", "text/cloud-config-archive"},
	{"#cloud-config-jsonp", "text/cloud-config-jsonp"},
	{"#cloud-config", "text/cloud-config"},
	{"#cloud-boothook", "text/cloud-boothook"},
	{"## template: jinja", "text/jinja2"},
	{"#part-handler", "text/part-handler"},
	{"#include", "text/x-include-url"},
	{"#!", "text/x-shellscript"},
}

func typeByPrefix(text string) string {
	start := strings.TrimSpace(text)
	start = strings.ToLower(start[:min(len(start), 32)])
	for _, known := range prefixes {
		if strings.HasPrefix(start, known.prefix) {
			return known.contentType
		}
	}
	return ""
}

// part checks text whose type is settled. An empty type is one that cloud-init could not tell.
func (l *linter) part(p piece, contentType string, headers partHeaders) {
	l.leaves = append(l.leaves, contentType, p.text)
	if contentType == "" {
		l.unrecognised(p)
		return
	}
	if !utf8.ValidString(p.text) {
		offset := 0
		for r, size := utf8.DecodeRuneInString(p.text); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRuneInString(p.text[offset:]) {
			offset += size
		}
		l.fail(p.lineAt(offset), "wrong-encoding", "this line is not UTF-8, so cloud-init drops the text that holds it", "Save it as UTF-8.")
		p = p.with(strings.ToValidUTF8(p.text, "?"))
	}
	switch {
	case strings.HasPrefix(contentType, "text/x-shellscript"):
		l.is("script")
		l.script(p, contentType, headers.filename)
	case contentType == "text/cloud-config":
		l.is("cloud-config")
		l.cloudConfig(p, headers.merges)
	case contentType == "text/jinja2":
		l.is("Jinja")
		l.template(p, headers)
		return
	case contentType == "text/cloud-config-archive":
		l.is(formatArchive)
		l.archive(p)
	case contentType == "text/cloud-boothook":
		l.is("boothook")
		l.boothook(p)
	default:
		l.is(strings.TrimPrefix(contentType, "text/"))
		l.hasPartHandler = l.hasPartHandler || contentType == "text/part-handler"
	}
	if n := unrenderedLine(p.text); n > 0 && contentType != "text/cloud-config-archive" {
		l.warn(p.line(n), "jinja-without-header", "this looks like a Jinja variable, but the text is not marked as a template",
			`Put "## template: jinja" on a line of its own before the first line.`)
	}
}

var (
	nearHeader  = regexp.MustCompile(`(?i)^\s*#*[ \t]*cloud[-_ ]?(config|init)[ \t]*\r?(\n|$)`)
	lateHeader  = regexp.MustCompile(`(?m)^[ \t]*(#!/|#cloud-config)`)
	mimeHeading = regexp.MustCompile(`(?i)^\s*content-type:\s*multipart/`)
)

func (l *linter) unrecognised(p piece) {
	l.is("unrecognised")
	start := len(p.text) - len(strings.TrimLeft(p.text, " \t\r\n"))
	late := lateHeader.FindStringIndex(p.text)
	switch {
	case nearHeader.MatchString(p.text):
		l.fail(p.lineAt(start), "misspelt-header", "the header is not exactly #cloud-config, so cloud-init ignores the text",
			"Write #cloud-config, with no space after the #.")
	case mimeHeading.MatchString(p.text):
		l.fail(p.lineAt(start), "no-mime-version", "without a MIME-Version header cloud-init does not read it as MIME, and ignores it",
			`Add the line "MIME-Version: 1.0" after Content-Type.`)
	case late != nil:
		l.fail(p.lineAt(late[0]), "header-not-first", "other text comes before this header, so cloud-init ignores all of it",
			"Make this the first line.")
	default:
		l.fail(p.lineAt(start), "unrecognised", "it begins with nothing that cloud-init knows, so it is ignored",
			"Begin a script with a line such as #!/bin/bash, and cloud-config with #cloud-config.")
	}
}
