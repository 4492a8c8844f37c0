import { HOW as HOW_FOUND } from '../../evidence/wording';

export const HOW = { ...HOW_FOUND, alike: 'looks like its work', recent: 'merely recent' };
