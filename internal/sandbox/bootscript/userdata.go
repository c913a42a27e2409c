package bootscript

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxUnpacked is far more than EC2's 16 KB of user data can honestly hold.
const maxUnpacked = 4 << 20

// runUserData plays cloud-init or EC2Launch, on the whole of the user data or on one part.
func (m *machine) runUserData(data string, depth int) {
	data = unzipped(data)
	switch start := strings.ToLower(strings.TrimLeft(data, " \t\r\n")); {
	case depth > maxDepth:
	case strings.HasPrefix(start, "#!"), strings.HasPrefix(start, "#cloud-boothook"):
		m.runScript(data, setting{})
	case strings.HasPrefix(start, "#cloud-config"):
		m.runCloudConfig(data)
	case strings.HasPrefix(start, "## template:"):
		_, rest, _ := strings.Cut(strings.TrimSpace(data), "\n")
		m.runUserData(rest, depth+1)
	case strings.HasPrefix(start, "<"):
		m.runWindows(data)
	default:
		if message, err := mail.ReadMessage(strings.NewReader(data)); err == nil {
			m.runPart(message.Header, message.Body, depth+1)
		}
	}
}

// runPart runs a MIME part. One that cannot be read runs nothing, as on an instance.
func (m *machine) runPart(header mail.Header, body io.Reader, depth int) {
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if strings.HasPrefix(kind, "multipart/") && depth <= maxDepth {
		parts := multipart.NewReader(body, parameters["boundary"])
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			m.runPart(mail.Header(part.Header), part, depth+1)
		}
		return
	}
	raw, _ := io.ReadAll(body) // a last part with no closing boundary still runs
	switch content := decoded(string(raw), header.Get("Content-Transfer-Encoding")); {
	case kind == "text/cloud-config":
		m.runCloudConfig(content)
	case kind == "text/cloud-boothook", strings.HasPrefix(kind, "text/x-shellscript"):
		m.runScript(content, setting{})
	default:
		m.runUserData(content, depth)
	}
}

// decoded undoes an encoding as MIME, cloud-config or cfn-init names it.
func decoded(content, encoding string) string {
	if encoding = strings.ToLower(encoding); strings.HasSuffix(encoding, "base64") || strings.HasSuffix(encoding, "b64") {
		raw, _ := base64.StdEncoding.DecodeString(strings.TrimSpace(content)) // what cannot be decoded cannot run
		content = string(raw)
	}
	return unzipped(content)
}

func unzipped(data string) string {
	reader, err := gzip.NewReader(strings.NewReader(data))
	if err != nil {
		return data
	}
	plain, _ := io.ReadAll(io.LimitReader(reader, maxUnpacked)) // as much as there is
	return string(plain)
}

func (m *machine) runCloudConfig(text string) {
	var config struct {
		Files []struct{ Path, Content, Encoding string } `yaml:"write_files"`
		Early []yaml.Node                                `yaml:"bootcmd"`
		Late  []yaml.Node                                `yaml:"runcmd"`
	}
	if yaml.Unmarshal([]byte(text), &config) != nil {
		return
	}
	m.runScript(scriptOf(config.Early), setting{})
	for _, file := range config.Files {
		content := decoded(file.Content, file.Encoding)
		m.written[path.Base(file.Path)] = content
		if strings.HasPrefix(file.Path, "/var/lib/cloud/scripts/per-") {
			m.runScript(content, setting{})
		}
	}
	m.runScript(scriptOf(config.Late), setting{})
}

// scriptOf joins bootcmd's or runcmd's entries into one script, as cloud-init does.
func scriptOf(entries []yaml.Node) string {
	var script strings.Builder
	for _, entry := range entries {
		script.WriteString(entry.Value)
		for _, word := range entry.Content {
			script.WriteString("'" + strings.ReplaceAll(word.Value, "'", `'\''`) + "' ")
		}
		script.WriteString("\n")
	}
	return script.String()
}

var (
	windowsBlock   = regexp.MustCompile(`(?is)<(?:powershell|script)>(.*?)</(?:powershell|script)>`)
	windowsComment = regexp.MustCompile(`(?ims)<#.*?#>|^\s*(?:rem\s|::)[^\n]*`)
	windowsLoop    = regexp.MustCompile(`(?i)\b(?:while|until)\s*\(`)
	windowsAsShell = strings.NewReplacer("`\r\n", " ", "`\n", " ", "^\r\n", " ", "^\n", " ", "`", "", `\`, "/", "{", "\n", "}", "\n", "& ", "", "= ", "=; ")
)

// runWindows reads PowerShell and batch scripts roughly: as shell commands, all of them in a loop if there is one.
func (m *machine) runWindows(data string) {
	for _, block := range windowsBlock.FindAllStringSubmatch(data, -1) {
		script := windowsComment.ReplaceAllString(block[1], "")
		whole := &command{loops: windowsLoop.MatchString(script), inner: parseShell(windowsAsShell.Replace(windowsLoop.ReplaceAllString(script, "(")))}
		m.run([]*command{whole}, setting{})
	}
}
