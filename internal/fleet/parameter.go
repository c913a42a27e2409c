package fleet

import "regexp"

var (
	parameterSelector = regexp.MustCompile(`:[\w.-]+$`)
	parameterVersion  = regexp.MustCompile(`:\d+$`)
)

// ParameterName is an SSM key without its version or label.
func ParameterName(key string) string { return parameterSelector.ReplaceAllString(key, "") }

// NamesVersion reports whether an SSM key ends in a version, and so never moves. One that ends in a label does.
func NamesVersion(key string) bool { return parameterVersion.MatchString(key) }
