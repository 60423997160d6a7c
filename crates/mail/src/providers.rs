//! The servers of common providers. Their ports and security are the usual ones of [`Server`].
//!
//! [`Server`]: crate::Server

use serde::Serialize;
use ts_rs::TS;

use crate::oauth::OAuthService;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct MailProvider {
    pub id: &'static str,
    pub name: &'static str,
    /// None for a provider that hosts a firm's own domain.
    #[ts(as = "Vec<String>")]
    pub domains: &'static [&'static str],
    pub imap: &'static str,
    pub smtp: &'static str,
    /// For a provider that takes no passwords.
    pub oauth: Option<OAuthService>,
}

const MICROSOFT: OAuthService = OAuthService {
    authorize_url: "https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
    token_url: "https://login.microsoftonline.com/common/oauth2/v2.0/token",
    scope: "offline_access https://outlook.office.com/IMAP.AccessAsUser.All \
            https://outlook.office.com/SMTP.Send",
};

#[rustfmt::skip]
pub const PROVIDERS: &[MailProvider] = &[
    with_password("gmail", "Gmail / Google Workspace", &["gmail.com", "googlemail.com"], "imap.gmail.com", "smtp.gmail.com"),
    microsoft("outlook", "Outlook.com", &["outlook.com", "hotmail.com", "live.com", "msn.com"], "smtp-mail.outlook.com"),
    microsoft("microsoft365", "Microsoft 365", &[], "smtp.office365.com"),
    with_password("icloud", "iCloud", &["icloud.com", "me.com", "mac.com"], "imap.mail.me.com", "smtp.mail.me.com"),
    with_password("yahoo", "Yahoo", &["yahoo.com", "ymail.com"], "imap.mail.yahoo.com", "smtp.mail.yahoo.com"),
    with_password("fastmail", "Fastmail", &["fastmail.com", "fastmail.fm"], "imap.fastmail.com", "smtp.fastmail.com"),
    with_password("zoho", "Zoho Mail", &["zoho.com", "zohomail.com"], "imap.zoho.com", "smtp.zoho.com"),
    with_password("qq", "QQ 邮箱", &["qq.com", "vip.qq.com", "foxmail.com"], "imap.qq.com", "smtp.qq.com"),
    with_password("163", "网易 163", &["163.com"], "imap.163.com", "smtp.163.com"),
    with_password("126", "网易 126", &["126.com"], "imap.126.com", "smtp.126.com"),
    with_password("yeah", "网易 yeah.net", &["yeah.net"], "imap.yeah.net", "smtp.yeah.net"),
    with_password("sina", "新浪邮箱", &["sina.com"], "imap.sina.com", "smtp.sina.com"),
    with_password("aliyun", "阿里邮箱", &["aliyun.com"], "imap.aliyun.com", "smtp.aliyun.com"),
    with_password("exmail", "腾讯企业邮", &[], "imap.exmail.qq.com", "smtp.exmail.qq.com"),
    with_password("qiye163", "网易企业邮箱", &[], "imap.qiye.163.com", "smtp.qiye.163.com"),
    with_password("alimail", "阿里企业邮箱", &[], "imap.qiye.aliyun.com", "smtp.qiye.aliyun.com"),
    with_password("feishu", "飞书邮箱", &[], "imap.feishu.cn", "smtp.feishu.cn"),
];

impl MailProvider {
    pub fn named(id: &str) -> Option<&'static Self> {
        PROVIDERS.iter().find(|provider| provider.id == id)
    }

    /// Whether this SMTP server is known to file what it sends, though perhaps not at once.
    pub fn keeps_sent_mail(host: &str) -> bool {
        let keepers = ["gmail", "outlook", "microsoft365", "yahoo", "zoho"].into_iter();
        keepers.filter_map(Self::named).any(|provider| provider.smtp.eq_ignore_ascii_case(host))
    }

    pub fn of_address(address: &str) -> Option<&'static Self> {
        let domain = address.rsplit_once('@')?.1.to_lowercase();
        PROVIDERS.iter().find(|provider| provider.domains.contains(&domain.as_str()))
    }
}

const fn with_password(
    id: &'static str,
    name: &'static str,
    domains: &'static [&'static str],
    imap: &'static str,
    smtp: &'static str,
) -> MailProvider {
    MailProvider { id, name, domains, imap, smtp, oauth: None }
}

const fn microsoft(
    id: &'static str,
    name: &'static str,
    domains: &'static [&'static str],
    smtp: &'static str,
) -> MailProvider {
    MailProvider { id, name, domains, imap: "outlook.office365.com", smtp, oauth: Some(MICROSOFT) }
}
