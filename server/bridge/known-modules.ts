/** The modules of `ansible.builtin`. */
const BUILT_IN = `add_host apt apt_key apt_repository assemble assert async_status blockinfile command copy cron
deb822_repository debconf debug dnf dnf5 dpkg_selections expect fail fetch file find gather_facts get_url getent git
group group_by hostname include_vars iptables known_hosts lineinfile mount_facts package package_facts ping pip raw
reboot replace rpm_key script service service_facts set_fact set_stats setup shell slurp stat subversion systemd
systemd_service sysvinit tempfile template unarchive uri user validate_argument_spec wait_for wait_for_connection yum
yum_repository`;

/** Modules that have moved to a collection, and that roles still call by their short names. */
const MOVED = `acl alternatives apache2_module apk apt_rpm archive at authorized_key capabilities composer cpanm cronvar
dconf docker_container docker_image docker_login docker_network docker_volume filesystem firewalld flatpak gem git_config
homebrew homebrew_cask homebrew_tap htpasswd ini_file java_cert kernel_blacklist locale_gen lvg lvol macports mail make
maven_artifact modprobe mount mysql_db mysql_info mysql_query mysql_replication mysql_user mysql_variables nmcli npm
openbsd_pkg openssh_keypair openssl_csr openssl_dhparam openssl_privatekey osx_defaults pacman pam_limits pamd parted
patch pkgin pkgng portage postgresql_db postgresql_ext postgresql_privs postgresql_query postgresql_set postgresql_user
rabbitmq_plugin rabbitmq_user rabbitmq_vhost redhat_subscription rhsm_repository seboolean sefcontext selinux
selinux_permissive seport slack snap supervisorctl synchronize sysctl timezone ufw win_chocolatey win_command win_copy
win_feature win_file win_get_url win_package win_ping win_reboot win_regedit win_service win_shell win_stat win_template
win_unzip win_user xml yarn zypper zypper_repository`;

/** Whether Ansible has a module of this short name. Where none is installed, this tells a missing one from a typo. */
export function comesWithAnsible(name: string): boolean {
  return `${BUILT_IN} ${MOVED}`.split(/\s/).includes(name);
}
