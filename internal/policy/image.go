package policy

import (
	"regexp"

	"github.com/amiroll/amiroll/internal/fleet"
)

// longestPattern leaves a pattern's text room in a key of the table.
const longestPattern = 900

var (
	imageOwner = form{regexp.MustCompile(`^(?:\d{12}|self|amazon|aws-marketplace|aws-backup-vault)$`),
		"an account's id of 12 digits, in quotes; or self, amazon, aws-marketplace or aws-backup-vault"}
	imageName = form{regexp.MustCompile(`^[^\s^$\pC](?:[^^$\pC]{0,126}[^\s^$\pC])?$`),
		"an image's name with the wildcards * and ?, such as shop-base-*, and not a regular expression"}
)

// readFollowed gives the policy's alias, or the text of its image pattern, which stands for one.
func readFollowed(alias, image value) string {
	name := readAlias(alias)
	if image.absent() {
		return name
	}
	image.allow("owners", "name", "tags")
	pattern := fleet.ImagePattern{Owners: image.get("owners").names(imageOwner), Name: image.get("name").name(imageName), Tags: readTags(image.get("tags"))}
	switch {
	case len(pattern.Owners) == 0:
		image.get("owners").fail(`without owners, anybody's public image of that name can match: list the accounts that publish it, such as ["111122223333"] or ["self"]`)
	case name != "":
		image.fail("the policy has an alias too, and can follow only one: remove alias or image")
	case len(pattern.String()) > longestPattern:
		image.fail("its owners, name and tags come to over %d characters: use fewer", longestPattern)
	}
	return pattern.String()
}
