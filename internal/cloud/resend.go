package cloud

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/amiroll/amiroll/internal/fleet"
)

// LargestInlineTemplate is the size in bytes past which a template cannot be resubmitted.
const LargestInlineTemplate = 51200

// templateToResend returns the root stack's template, unless sending it would change more than the AMI.
// GetTemplate gives "?" for each character outside ASCII. The change-set check would see that in
// any other resource, but it expects a group and its launch template to change.
func (c *Client) templateToResend(ctx context.Context, w fleet.Workload) (string, error) {
	body, err := c.OriginalTemplate(ctx, w.Stack.ID)
	if err != nil {
		return "", err
	}
	if len(body) > LargestInlineTemplate {
		return "", unsendable(fmt.Sprintf("the template of %s must be sent again, but has %d bytes and the limit is %d", w.Name, len(body), LargestInlineTemplate))
	}
	if !strings.Contains(body, "?") {
		return body, nil
	}
	for _, member := range w.Members {
		texts, err := c.deployedTexts(ctx, w.Stack, member)
		if err != nil {
			return "", err
		}
		if slices.ContainsFunc(texts, func(text string) bool { return lostFrom(body, text) }) {
			return "", unsendable(fmt.Sprintf("the template of %s must be sent again, but CloudFormation returns it with ? for characters outside ASCII, "+
				"and the user data or tags of %s have some: replace them, or remove the transform", w.Name, member.Name))
		}
	}
	return body, nil
}

// deployedTexts are a member's user data and tags, where those may come from the root stack's template.
func (c *Client) deployedTexts(ctx context.Context, root *fleet.Stack, member fleet.Member) ([]string, error) {
	inRoot := func(path string) bool { return path != "" && !strings.Contains(path, "/") }
	var texts []string
	for key, value := range member.Tags {
		if _, ofStack := root.Tags[key]; inRoot(member.Path) && !ofStack {
			texts = append(texts, key, value)
		}
	}
	for _, ref := range member.ImageRefs {
		if !inRoot(ref.Path) {
			continue
		}
		source, err := c.source(ctx, ref.Source)
		if err != nil {
			return nil, err
		}
		if source != nil {
			texts = slices.Concat(texts, source.Tags, []string{string(source.UserData)})
		}
	}
	return texts, nil
}

func (c *Client) source(ctx context.Context, ref fleet.SourceRef) (*Source, error) {
	if ref.Configuration != "" {
		return c.LaunchConfiguration(ctx, ref.Configuration)
	}
	return c.LaunchTemplateVersion(ctx, ref.TemplateID, ref.Version)
}

// lostFrom reports whether text has a character outside ASCII that the template lacks. Binary user data is no text.
func lostFrom(template, text string) bool {
	return utf8.ValidString(text) && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && !strings.ContainsRune(template, r) })
}
