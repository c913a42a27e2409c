package fleet

import (
	"net/url"
	"slices"
	"strings"
)

const patternPrefix = "image:"

// ImagePattern is an alias that is no SSM parameter: it names the newest of some owners' images that match.
// Its text, image:OWNERS:NAME:ARCHITECTURE:TAGS, stands wherever an alias's name does.
type ImagePattern struct {
	Owners []string
	// Name may have EC2's wildcards, * and ?.
	Name string
	Tags map[string]string
	// Architecture is empty in a policy. Each launch template follows the pattern for its own.
	Architecture string
}

// nameEscaper keeps the parts apart, and commas out: the command splits a list of aliases at those.
var nameEscaper = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")

func (p ImagePattern) String() string {
	tags := url.Values{}
	for key, value := range p.Tags {
		tags.Set(key, value)
	}
	owners := strings.Join(slices.Compact(slices.Sorted(slices.Values(p.Owners))), "+")
	return patternPrefix + strings.TrimRight(strings.Join([]string{owners, nameEscaper.Replace(p.Name), p.Architecture, tags.Encode()}, ":"), ":")
}

// IsImagePattern reports whether an alias is one. No SSM parameter has such a name.
func IsImagePattern(alias string) bool {
	_, ok := ParseImagePattern(alias)
	return ok
}

// ParseImagePattern reads the text that String gave. One with no owner is none.
func ParseImagePattern(alias string) (_ ImagePattern, ok bool) {
	rest, prefixed := strings.CutPrefix(alias, patternPrefix)
	if !prefixed {
		return ImagePattern{}, false
	}
	parts := append(strings.Split(rest, ":"), "", "", "")
	name, nameErr := url.PathUnescape(parts[1])
	tags, tagsErr := url.ParseQuery(parts[3])
	pattern := ImagePattern{Owners: strings.Split(parts[0], "+"), Name: name, Architecture: parts[2], Tags: map[string]string{}}
	for key := range tags {
		pattern.Tags[key] = tags.Get(key)
	}
	// With no name, it is the parameter "image" and a version or label.
	return pattern, nameErr == nil && tagsErr == nil && parts[0] != "" && name != ""
}
