use std::collections::BTreeMap;
use std::sync::Arc;

use lopdf::encryption::crypt_filters::{Aes256CryptFilter, CryptFilter};
use lopdf::{
    Document, EncryptionState, EncryptionVersion, IncrementalDocument, Object, Permissions,
    StringFormat,
};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, SourceFile, fault, fields};
use tenon_workflow::Effect;

use super::{Made, cannot_save, finish, open, parse_with};
use crate::content;
use crate::help::Help;

const PASSWORD_HELP: Help = (
    "A workflow keeps what is written here. Leave it out to be asked at each run.",
    "写在这里的密码会保存在工作流里。不填，就在每次运行时询问。",
);

fields! {
    pub struct Protect {
        pdf: Pdf => ("PDF", "PDF 文件"),
        password: String => ("Password", "密码").help(PASSWORD_HELP),
    }

    pub struct Unlock {
        file: SourceFile => ("PDF file", "PDF 文件"),
        password: String => ("Password", "密码").help(PASSWORD_HELP),
    }
}

impl Node for Protect {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.protect", "Set a PDF's password", "给 PDF 加密码")
            .description(
                "Encrypts a PDF, so that it opens only with a password. Do it last, before saving.",
                "加密 PDF，输入密码才能打开。请放在保存之前的最后一步。",
            )
            .keywords("encrypt, lock, password, secure", "加密, 设密码, 上锁, 保护")
            .example(
                ("lock it with the password tulip7", "用密码 tulip7 加密"),
                json!({ "pdf": "atlas.pdf", "password": "tulip7" }),
                json!({ "pdf": { "page_count": 6 } }),
            )
            .example(
                ("make the PDF ask for 2468 when opened", "打开 PDF 时要输入 2468"),
                json!({ "pdf": "poem.pdf", "password": "2468" }),
                json!({ "pdf": { "page_count": 1 } }),
            )
    }

    fn run(self, _: &Context) -> Result<Made, Fault> {
        if self.password.trim().is_empty() {
            return Err(fault!("pdf.no_password"));
        }
        let mut document = open(&self.pdf)?;
        let mut random = [0; 48];
        getrandom::fill(&mut random).map_err(cannot_save)?;
        let (key, id) = random.split_at(32);
        document.trailer.set("ID", vec![Object::String(id.to_vec(), StringFormat::Hexadecimal); 2]);
        document.version = document.version.max("1.7".to_owned());
        let filter: Arc<dyn CryptFilter> = Arc::new(Aes256CryptFilter);
        let state = EncryptionState::try_from(EncryptionVersion::V5 {
            encrypt_metadata: true,
            crypt_filters: BTreeMap::from([(b"StdCF".to_vec(), filter)]),
            file_encryption_key: key,
            stream_filter: b"StdCF".to_vec(),
            string_filter: b"StdCF".to_vec(),
            owner_password: &self.password,
            user_password: &self.password,
            permissions: Permissions::all(),
        });
        state.and_then(|state| document.encrypt(&state)).map_err(cannot_save)?;
        Ok(Made { pdf: finish(document, self.pdf.source)? })
    }
}

impl Node for Unlock {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.unlock", "Open a PDF with its password", "用密码打开 PDF")
            .description(
                "Opens a protected PDF. Once saved, it needs no password.",
                "打开有密码的 PDF，再保存后就不需要密码了。",
            )
            .keywords(
                "decrypt, remove password, unprotect, locked",
                "解密, 去掉密码, 解锁, 取消密码",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("open payslip.pdf with the password 2468", "用密码 2468 打开 payslip.pdf"),
                json!({ "file": "payslip.pdf", "password": "2468" }),
                json!({ "pdf": { "page_count": 2 } }),
            )
            .example(
                ("take the password 2468 off it", "去掉它的密码 2468"),
                json!({ "file": "payslip.pdf", "password": "2468" }),
                json!({ "pdf": { "page_count": 2 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let bytes = content::read(context.files, &self.file)?;
        let document = parse_with(&bytes, &self.file, Some(self.password))?;
        Ok(Made { pdf: finish(document, Some(self.file.0))? })
    }
}

/// The file with its encryption settings in an object of their own, where lopdf looks for them.
/// MuPDF and others write them into the trailer.
pub(super) fn with_settings_apart(bytes: &[u8], locked: Document) -> Result<Vec<u8>, Fault> {
    let mut update = IncrementalDocument::create_from(bytes.to_vec(), locked);
    let added = &mut update.new_document;
    if let Some(settings) = added.trailer.remove(b"Encrypt") {
        let id = added.add_object(settings);
        added.trailer.set("Encrypt", id);
    }
    let mut updated = Vec::new();
    update.save_to(&mut updated).map_err(cannot_save)?;
    Ok(updated)
}
