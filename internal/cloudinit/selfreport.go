package cloudinit

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// SelfReport is a report that an instance sent to the queue itself.
type SelfReport struct {
	// Role and Instance are the sender as SQS authenticated it.
	Role     string
	Instance string
	Report   Report
}

var instanceSender = regexp.MustCompile(`^([A-Z0-9]+):(i-[0-9a-f]+)$`)

// IsReport tells a self-report, whose body is the probe's output, from the queue's JSON messages.
func IsReport(body string) bool { return strings.HasPrefix(body, reportMark+" ") }

// ParseSelfReport reads a queue message, given its SenderId attribute, and refuses a report about any
// instance but the sender. The caller must still check the role with From.
func ParseSelfReport(body, senderID string) (SelfReport, error) {
	sender := instanceSender.FindStringSubmatch(senderID)
	if sender == nil {
		return SelfReport{}, errors.New("the report was not sent with an instance profile's credentials")
	}
	report, err := ParseReport(body)
	if err != nil {
		return SelfReport{}, err
	}
	if report.Instance != sender[2] {
		return SelfReport{}, errors.New("the report is about another instance than its sender")
	}
	return SelfReport{Role: sender[1], Instance: sender[2], Report: report}, nil
}

// From reports whether the sender has one of these role ids. Whoever can assume a role chooses the
// session's name, so the instance id in SenderId proves nothing without this.
func (s SelfReport) From(roleIDs []string) bool { return slices.Contains(roleIDs, s.Role) }
