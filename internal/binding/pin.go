package binding

import (
	"regexp"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

const borrowedSegment = "borrowed"

var (
	notInPinName = regexp.MustCompile(`[^a-zA-Z0-9_.-]`)
	pinEncoder   = strings.NewReplacer("_", "__", ".", "_.", ":", "_c", "/", ".")
	pinDecoder   = strings.NewReplacer("__", "_", "_.", ".", "_c", ":", ".", "/")
)

// PinName is the pin that a workload's owner keys it on for an alias: /amiroll/pins/web/golden.web.
// For an image pattern, which only a policy can state, the last part is _image.
func PinName(workload, alias string) string {
	if fleet.IsImagePattern(alias) {
		return pinFolder(workload) + "_image"
	}
	return pinFolder(workload) + encodePin(alias)
}

// BorrowedPinName is the pin that amiroll switches a stack to while it cannot use the stack's own key.
func BorrowedPinName(workload, key string) string {
	return pinFolder(workload) + borrowedSegment + "/" + encodePin(key)
}

// DecodePin gives the alias, or for a borrowed pin the key, that a pin is named after.
// ok is false for any name that PinName or BorrowedPinName could not have made.
func DecodePin(pin string) (name string, borrowed, ok bool) {
	rest, isPin := strings.CutPrefix(pin, fleet.PinPath)
	segments := strings.Split(rest, "/")
	borrowed = len(segments) == 3 && segments[1] == borrowedSegment
	encoded := segments[len(segments)-1]
	if !isPin || len(segments) != 2 && !borrowed || segments[0] == "" || encoded == "" {
		return "", false, false
	}
	name = "/" + pinDecoder.Replace(encoded)
	if bare, noSlash := strings.CutPrefix(encoded, "_n"); noSlash {
		name = pinDecoder.Replace(bare)
	}
	if name == "" || encodePin(name) != encoded {
		return "", false, false
	}
	return name, borrowed, true
}

func pinFolder(workload string) string {
	return fleet.PinPath + notInPinName.ReplaceAllString(workload, "-") + "/"
}

// encodePin makes one path segment of an SSM name or ARN, reversibly.
func encodePin(name string) string {
	if rest, rooted := strings.CutPrefix(name, "/"); rooted {
		return pinEncoder.Replace(rest)
	}
	return "_n" + pinEncoder.Replace(name)
}
