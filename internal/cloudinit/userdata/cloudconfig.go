package userdata

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// knownKeys are cloud-config's top-level keys from 19.3 on, with Amazon Linux's.
var knownKeys = strings.Fields(`
	runcmd bootcmd write_files packages users groups user package_update package_upgrade package_reboot_if_required
	allow_public_ssh_keys ansible apk_repos apt apt_mirror apt_pipelining apt_preserve_sources_list apt_proxy
	apt_reboot_if_required apt_sources apt_update apt_upgrade authkey_hash autoinstall byobu_by_default ca-certs ca_certs
	chef chpasswd cloud_config_modules cloud_final_modules cloud_init_modules create_hostname_file datasource
	datasource_list def_log_file device_aliases disable_ec2_metadata disable_root disable_root_opts disk_setup drivers fan
	final_message fqdn fs_setup growpart grub-dpkg grub_dpkg hostname keyboard landscape launch-index locale
	locale_configfile log_cfgs lxd manage_etc_hosts manage_resolv_conf manual_cache_clean mcollective merge_how merge_type
	migrate mount_default_fields mounts network no_ssh_fingerprints ntp output password phone_home power_state
	prefer_fqdn_over_hostname preserve_hostname puppet random_seed repo_releasever repo_update repo_upgrade
	repo_upgrade_exclude reporting resize_rootfs resolv_conf rh_subscription rpi rsyslog salt_minion selinux snap spacewalk ssh
	ssh_authorized_keys ssh_deletekeys ssh_fp_console_blacklist ssh_genkeytypes ssh_import_id ssh_key_console_blacklist
	ssh_keys ssh_publish_hostkeys ssh_pwauth ssh_quiet_keygen swap syslog_fix_perms system_info timezone ubuntu_advantage
	ubuntu_pro unverified_modules updates vendor_data version wireguard yum_repo_dir yum_repos zypper <<`)

// actionKeys hold things to do, which are lost when a later key of the same name replaces them.
var actionKeys = []string{"runcmd", "bootcmd", "write_files", "packages"}

func (l *linter) cloudConfig(p piece, merges bool) {
	root := l.parseYAML(p)
	if root == nil {
		return
	}
	if root.Kind != yaml.MappingNode {
		l.fail(p.line(root.Line), "not-a-mapping", "cloud-config must be a mapping of keys, so cloud-init leaves this out",
			"Put commands in a list under runcmd:, or send a script with the type text/x-shellscript.")
		return
	}
	merges = merges || valueOf(root, "merge_how") != nil || valueOf(root, "merge_type") != nil
	seen := map[string]bool{}
	for i := 0; i+1 < len(root.Content); i += 2 {
		key, value, line := root.Content[i].Value, resolved(root.Content[i+1]), p.line(root.Content[i].Line)
		isAction := slices.Contains(actionKeys, key)
		switch {
		case !slices.Contains(knownKeys, key):
			l.unknownKey(line, key)
		case seen[key] && isAction:
			l.fail(line, "duplicate-key", "this "+key+" replaces an earlier one, which will not run", "Join the two lists.")
		case seen[key]:
			l.warn(line, "duplicate-key", "this "+key+" replaces an earlier one", "Keep one of them.")
		case isAction && l.listKeys[key] && !merges:
			l.fail(line, "replaces-earlier-part", "this "+key+" replaces an earlier part's, which will not run",
				`Add merge_how: "list(append)+dict(no_replace,recurse_list)+str()" to this part.`)
		}
		seen[key], l.listKeys[key] = true, true
		switch key {
		case "runcmd", "bootcmd":
			l.commandList(p, key, line, value)
		case "write_files":
			l.files(p, line, value)
		}
	}
}

func (l *linter) unknownKey(line int, key string) {
	remedy := "Check its spelling and its indentation."
	spelling := strings.NewReplacer("-", "", "_", "")
	for _, known := range knownKeys {
		if len(known) > 4 && oneEditApart(spelling.Replace(strings.ToLower(key)), spelling.Replace(known)) {
			remedy = "Did you mean " + known + "?"
			break
		}
	}
	l.warn(line, "unknown-key", "cloud-init has no such key, and skips what is under it", remedy)
}

// oneEditApart allows one letter added, dropped or changed, or two swapped.
func oneEditApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

func (l *linter) commandList(p piece, key string, line int, list *yaml.Node) {
	if list.Kind != yaml.SequenceNode {
		l.fail(line, "not-a-list", key+" is not a list, so its module fails", `Begin each command with "- ", or remove the key.`)
		return
	}
	var commands []command
	for _, item := range list.Content {
		at, item := p.line(item.Line), resolved(item)
		switch {
		case item.Kind == yaml.MappingNode:
			l.fail(at, "command-not-text", "a colon and a space make this command a mapping, so none of "+key+" runs", "Put the whole command in quotes.")
		case item.Kind == yaml.SequenceNode:
			var words []string
			for _, word := range item.Content {
				words = append(words, resolved(word).Value)
			}
			commands = append(commands, command{at, strings.Join(words, " ")})
		case isText(item):
			commands = append(commands, commandsOf(textOf(p, item))...)
		case item.ShortTag() != "!!null":
			l.fail(at, "command-not-text", "YAML reads this command as a number, a date or a boolean, so none of "+key+" runs", "Put it in quotes.")
		}
	}
	l.commands(commands)
	l.runs(p, list)
	if key == "runcmd" {
		l.errexit(line, commands, `Make "set -e" the first item of runcmd.`)
	}
}

func (l *linter) files(p piece, line int, list *yaml.Node) {
	if list.Kind != yaml.SequenceNode {
		if list.ShortTag() != "!!null" {
			l.fail(line, "not-a-list", "write_files is not a list, so no file is written", `Begin each file with "- path:".`)
		}
		return
	}
	for _, item := range list.Content {
		file := resolved(item)
		if valueOf(file, "path") == nil && valueOf(file, "<<") == nil {
			l.fail(p.line(item.Line), "file-without-path", "this file has no path, so it is not written", "Add path:, indented like the file's other keys.")
		}
		l.writes(p, file)
	}
}

func (l *linter) archive(p piece) {
	root := l.parseYAML(p)
	if root == nil {
		return
	}
	if root.Kind != yaml.SequenceNode {
		l.fail(p.line(root.Line), "not-a-list", "an archive must be a list of parts, so cloud-init leaves this out", `Begin each part with "- type:" or "- content:".`)
		return
	}
	for _, item := range root.Content {
		content, declared := item, ""
		if item.Kind == yaml.MappingNode {
			content = valueOf(item, "content")
			if node := valueOf(item, "type"); node != nil {
				declared = node.Value
			}
		}
		if content == nil || !isText(content) {
			continue
		}
		contentType := cmp.Or(declared, typeByPrefix(content.Value), "text/cloud-config")
		if contentType != "text/cloud-config-archive" {
			l.typed(p.line(item.Line), textOf(p, content), contentType, partHeaders{merges: valueOf(item, "Merge-Type") != nil})
		}
	}
}
