package fleet

import (
	"encoding/json"
	"strings"
	"time"
)

// Image is an AMI. One that EC2 does not list has no Image at all.
type Image struct {
	ID, Name string
	// Owner is an account's id.
	Owner        string
	State        string
	Created      time.Time
	Architecture string
	BootMode     string
	RootDevice   string
	// RootSize is the root snapshot's size in GiB.
	RootSize int
	Windows  bool
	// Deprecated is zero where it has no deprecation date.
	Deprecated time.Time
	// Disallowed is set when the account's Allowed AMIs criteria, in audit mode, exclude it.
	Disallowed bool
	// SupportedTypes and UnsupportedTypes are its instance type specification: names, in which * is a wildcard.
	SupportedTypes, UnsupportedTypes []string
}

// DeprecatedBy reports whether the image can still be launched, and has reached its deprecation date.
func (i Image) DeprecatedBy(now time.Time) bool {
	return i.State == "available" && !i.Deprecated.IsZero() && !i.Deprecated.After(now)
}

// ImageOfAlias reads an alias's value: a bare id, or JSON with image_id.
func ImageOfAlias(value string) (id string, ok bool) {
	id = strings.TrimSpace(value)
	if strings.HasPrefix(id, "{") {
		var described struct {
			ImageID string `json:"image_id"`
		}
		if json.Unmarshal([]byte(id), &described) != nil {
			return "", false
		}
		id = described.ImageID
	}
	if !IsImageID(id) {
		return "", false
	}
	return id, true
}

// Alarm is a CloudWatch metric or composite alarm.
type Alarm struct {
	Name   string
	Firing bool
	// Changed is when its state last changed.
	Changed time.Time
	// LastFired is when it last went into ALARM, where its history was read.
	LastFired time.Time
}
