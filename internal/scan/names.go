package scan

import (
	"regexp"
	"strings"
)

var (
	// buildStamp finds what tells one build of an image from the next. Its groups are what comes before, and then what a
	// pattern keeps of it: "al2023-ami-*" would match the minimal images too, and "k8s-1.*" another release of Kubernetes.
	buildStamp = regexp.MustCompile(`((?:^|[^A-Za-z0-9.])v?)(?:` +
		`((?:k8s|kubernetes|kube|eks)-v?\d+\.\d+\.)\d+` +
		`|(\d+\.)\d+\.\d{6,}` +
		`|(20)\d\d[-._/]?[01]\d[-._/]?[0-3]\d` +
		`|(\d+\.)\d+\.\d+` +
		`|(?:\d[0-9a-f]{6}|[a-f]\d[0-9a-f]{5}|[a-f]{2,6}\d[0-9a-f]{4})[0-9a-f]*\b` +
		`)(?:[-_][0-9a-f]{7,}\b|[-._T ]?\d+Z?)*`)
	laterNumber  = regexp.MustCompile(`(\*.*-)\d+(-|$)`)
	buildNumber  = regexp.MustCompile(`([- ]v?)\d+$`)
	architecture = regexp.MustCompile(`x86_64|amd64|arm64|aarch64`)
)

// namePattern matches an image's name and those of its later builds. It is empty where the name shows no build.
func namePattern(name string) string {
	pattern := laterNumber.ReplaceAllString(buildStamp.ReplaceAllString(name, "$1$2$3$4$5*"), "$1*$2")
	if pattern == name {
		pattern = buildNumber.ReplaceAllString(name, "$1*")
	}
	if pattern == name || strings.HasPrefix(pattern, "*") {
		return ""
	}
	return pattern
}

// anyArchitecture widens a pattern, as the roller narrows it again for each launch template.
func anyArchitecture(pattern string) string { return architecture.ReplaceAllString(pattern, "*") }
